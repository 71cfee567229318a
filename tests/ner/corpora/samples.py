"""One invented text in every labelled format. Each marks `Abc1` and `Xyz kinase`."""

TITLE, ABSTRACT = "β Abc1 acts", "The Xyz kinase does too."
MENTIONED = ["Abc1", "Xyz kinase"]

CONLL = "-DOCSTART-\tO\n\nβ\tO\nAbc1\tB-Gene\nacts\tO\n\nThe\tO\nXyz\tB-Gene\nkinase\tI-Gene\ndoes\tO\ntoo.\tO\n"
PUBTATOR = f"47|t|{TITLE}\n47|a|{ABSTRACT}\n47\t2\t6\tAbc1\tGene\t9\n47\t16\t26\tXyz kinase\tGene\n47\tBind\t9\t8\n"
TEXT = f"{TITLE}\n{ABSTRACT}\n"
ANN = "T2\tGene 16 26\tXyz kinase\nT1\tGene 2 6\tAbc1\nN1\tReference T1 SGD:9\tABC1\nR1\tBind Arg1:T1 Arg2:T2\n"
BIOC = f"""<collection><source>PubMed</source><document><id>47</id>
<passage><infon key="type">title</infon><offset>0</offset><text>{TITLE}</text>
<annotation><infon key="type">Gene</infon><location offset="2" length="4"/><text>Abc1</text></annotation></passage>
<passage><infon key="type">abstract</infon><offset>12</offset><text>{ABSTRACT}</text>
<annotation><infon key="type">Gene</infon><location offset="16" length="10"/><text>Xyz kinase</text></annotation>
</passage></document></collection>
"""
PPI = f"""<corpus><document id="d0" origId="47">
<sentence text="{TITLE}"><entity charOffset="2-6" text="Abc1" type="protein"/></sentence>
<sentence text="{ABSTRACT}"><entity charOffset="4-7,8-14" text="Xyz kinase" type="protein"/></sentence>
</document></corpus>
"""
GENIA = """<Annotation><PubmedArticleSet><PubmedArticle><PMID>47</PMID>
<ArticleTitle><sentence>β <term sem="Protein">Abc1</term> acts</sentence><event><clue>Abc1 acts</clue></event>
</ArticleTitle><AbstractText><sentence>The <term sem="Protein">Xyz kinase</term> does too.</sentence></AbstractText>
</PubmedArticle></PubmedArticleSet></Annotation>
"""
GENIA_TERMS = """<set><article><articleinfo><bibliomisc>MEDLINE:1</bibliomisc></articleinfo>
<title><sentence>β <cons sem="G#protein">Abc1</cons> acts</sentence></title>
<abstract><sentence>The <cons sem="G#protein"><cons lex="x">Xyz</cons> kinase</cons> does too.</sentence></abstract>
</article></set>
"""
YAPEX = """<PubmedArticle><MedlineID>1</MedlineID><PMID>47</PMID>
<ArticleTitle>β <Protname>Abc1</Protname> acts</ArticleTitle>
<AbstractText>The <Protname>Xyz kinase</Protname> does too.</AbstractText></PubmedArticle>
"""
KNOWTATOR = """<annotations>
<annotation><mention id="a"/><span start="2" end="6"/><spannedText>Abc1</spannedText></annotation>
<annotation><mention id="b"/><span start="16" end="26"/><spannedText>Xyz kinase</spannedText></annotation>
<classMention id="a"><mentionClass id="PR:1"/></classMention>
<classMention id="b"><mentionClass id="PR:2"/></classMention></annotations>
"""
JSONL = (
    f'{{"pmid": 47, "title": "{TITLE}", "abstract": "{ABSTRACT}", "authors": ["Doe J"], "year": "2001", '
    '"mentions": [{"start": 2, "end": 6, "label": "Gene"}, {"start": 16, "end": 26, "label": "Gene"}]}\n'
)
BC2GM = {
    "test.in": f"BC2GM1 {TITLE}\nP00000047A0012 {ABSTRACT}\n",
    "test.idmap": "P00000047T0000 BC2GM1\n",
    "GENE.eval": "BC2GM1|1 4|Abc1\nP00000047A0012|3 11|Xyz kinase\n",
    "ALTGENE.eval": "P00000047A0012|3 5|Xyz\n",
}
STANDOFF = {"PMID-47.txt": TEXT, "PMID-47.ann": ANN}

CORPORA = {
    "conll": {"data": CONLL},
    "pubtator": {"data": PUBTATOR},
    "standoff": STANDOFF,
    "bioc": {"data": BIOC},
    "bc2gm": BC2GM,
    "ppi": {"data": PPI},
    "genia": {"data": GENIA},
    "genia-terms": {"data": GENIA_TERMS},
    "yapex": {"data": YAPEX},
    "knowtator": {"PMID-47.txt": TEXT, "PMID-47.txt.knowtator.xml": KNOWTATOR},
    "jsonl": {"data": JSONL},
}


def mentioned(documents):
    return [document.text_of(mention) for document in documents for mention in document.mentions]


def sections_of(document):
    return [(section.kind, document.text_of(section)) for section in document.sections]
