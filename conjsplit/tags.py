"""The Penn Treebank's part-of-speech tags, with the web treebanks' additions."""

PENN_TAGS = (
    "NN NNS NNP NNPS PRP PRP$ WP WP$ WDT WRB EX DT PDT POS CD JJ JJR JJS RB RBR RBS RP IN TO CC MD "
    "VB VBD VBG VBN VBP VBZ UH FW SYM LS AFX ADD HYPH NFP $ , . : `` '' -LRB- -RRB-"
).split()
