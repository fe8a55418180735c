import random

from conjsplit.splitting.rewrite import unsplit
from conjsplit.tokens import tokenize
from pipelines.tables import Row, build


def test_token_columns_equal_the_sentences_tokens():
    rng = random.Random(0)
    for _ in range(50):
        texts = ["".join(rng.choices("ab é漢😀-\n", k=rng.randrange(12))) for _ in range(3)]
        sentences = [unsplit(text, "no_coordination", tokenize(text), None) for text in texts]
        table = build([Row("d", 0, "s", (), s) for s in sentences], [], [])["sentences"]
        table.validate(full=True)
        found = [[tuple(token.values()) for token in row] for row in table["tokens"].to_pylist()]
        assert found == [[(t.start, t.end, t.text, t.tag) for t in s.tokens] for s in sentences]
