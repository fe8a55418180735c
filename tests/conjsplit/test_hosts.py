import pickle

import pytest

TEXT = "It rained. Bees make honey and wax."


def test_spacy_finds_the_component_and_gets_its_own_spans():
    spacy = pytest.importorskip("spacy", reason="needs the spacy extra")
    nlp = spacy.blank("en")
    nlp.add_pipe("conjsplit")
    with pytest.raises(Exception, match="sentencizer"):
        nlp(TEXT)
    nlp.add_pipe("sentencizer", first=True)
    nlp = pickle.loads(pickle.dumps(nlp))
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(TEXT).to_bytes())
    (found,) = doc._.coordinations
    assert found.conjuncts == [doc[5:6], doc[7:8]]
    assert [[split.text for split in sentence._.splits] for sentence in doc.sents] == [
        ["It rained."],
        ["Bees make honey.", "Bees make wax."],
    ]
    assert nlp("")._.splits == []


def test_stanza_gets_its_own_words(tmp_path):
    stanza = pytest.importorskip("stanza", reason="needs the stanza extra")
    import conjsplit.stanza_processor  # noqa: F401

    (tmp_path / "resources.json").write_text('{"en": {"lang_name": "English"}}')
    nlp = stanza.Pipeline(
        "en",
        dir=str(tmp_path),
        processors="tokenize,conjsplit",
        download_method=None,
        tokenize_pretokenized=True,
        tokenize_model_path="unused",
        conjsplit_verbatim=True,
    )
    first, second = nlp("It rained .\nThe kettle and the toaster are broken .").sentences
    assert first.coordinations == []
    assert second.coordinations[0].conjuncts == [second.words[:2], second.words[3:5]]
    assert second.splits[0].text == "The kettle are broken ."
