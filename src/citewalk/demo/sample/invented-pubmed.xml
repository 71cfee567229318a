<?xml version="1.0" encoding="utf-8"?>
<!-- INVENTED for the citewalk demo. None of these papers or people exists. -->
<PubmedArticleSet>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000001</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2015</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>FIZ1</i> senses the size of bubbles.</ArticleTitle>
  <Abstract><AbstractText>Invented yeast cells that lack <i>FIZ1</i> blow bubbles of every size. Fiz1p, also called fizzin, sits on the rim of each bubble.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Mossgrove</LastName><ForeName>Tobias R</ForeName><Initials>TR</Initials></Author>
   <Author><LastName>Quillfeather</LastName><ForeName>Ada</ForeName><Initials>A</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000002</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2016</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>FIZ2</i> holds the bubble sensor in place.</ArticleTitle>
  <Abstract><AbstractText>In invented <i>fiz2Δ</i> cells the sensor drifts away. Fiz2p binds Fiz1p, and the <i>fiz1-4</i> allele weakens that bond.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Núñez-Farthing</LastName><ForeName>Inés</ForeName><Initials>I</Initials></Author>
   <Author><LastName>Mossgrove</LastName><ForeName>Tobias R</ForeName><Initials>TR</Initials></Author>
   <Author><LastName>Quillfeather</LastName><ForeName>Ada</ForeName><Initials>A</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
 <PubmedData><ReferenceList>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000001</ArticleId></ArticleIdList></Reference>
 </ReferenceList></PubmedData>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000003</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2016</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>LOF1</i> starts dough rising.</ArticleTitle>
  <Abstract><AbstractText>This invented paper is about LOF1.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Okonbright</LastName><ForeName>Chidi</ForeName><Initials>C</Initials></Author>
   <Author><LastName>Brindlemarsh</LastName><ForeName>Sunniva</ForeName><Initials>S</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000004</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2017</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>CRU1</i> hardens the crust.</ArticleTitle>
  <Abstract><AbstractText>This invented paper is about CRU1.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Tanglewood</LastName><ForeName>Mei</ForeName><Initials>M</Initials></Author>
   <Author><LastName>Pellowick</LastName><ForeName>Ravi K</ForeName><Initials>RK</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000005</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2017</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>FIZ3</i> releases ripe bubbles.</ArticleTitle>
  <Abstract><AbstractText>The invented kinase Fiz3 lets go of a bubble once Fiz2 holds it. A second copy of <i>FIZ3</i> makes dough foam.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>van der Wisp</LastName><ForeName>Joris</ForeName><Initials>J</Initials></Author>
   <Author><LastName>Hollowquist</LastName><ForeName>Freya</ForeName><Initials>F</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
 <PubmedData><ReferenceList>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000002</ArticleId></ArticleIdList></Reference>
 </ReferenceList></PubmedData>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000006</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2018</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>LOF2</i> is a partner of <i>LOF1</i>.</ArticleTitle>
  <Abstract><AbstractText>The invented Lof1/2 complex binds DNA in warm dough. We show that <i>RIS9</i> is the same gene as <i>LOF2</i>.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Okonbright</LastName><ForeName>Chidi</ForeName><Initials>C</Initials></Author>
   <Author><LastName>Núñez-Farthing</LastName><ForeName>Inés</ForeName><Initials>I</Initials></Author>
   <Author><LastName>Brindlemarsh</LastName><ForeName>Sunniva</ForeName><Initials>S</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
 <PubmedData><ReferenceList>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000003</ArticleId></ArticleIdList></Reference>
 </ReferenceList></PubmedData>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000007</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2018</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>TNG1</i> pumps sour acids.</ArticleTitle>
  <Abstract><AbstractText>This invented paper is about TNG1.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Tanglewood</LastName><ForeName>Marcus J</ForeName><Initials>MJ</Initials></Author>
   <Author><LastName>Hollowquist</LastName><ForeName>Freya</ForeName><Initials>F</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000008</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2019</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>FIZ3</i> acts downstream of <i>FIZ1</i>.</ArticleTitle>
  <Abstract><AbstractText>This invented paper is about FIZ1 and FIZ3.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Mossgrove</LastName><ForeName>Tobias R</ForeName><Initials>TR</Initials></Author>
   <Author><LastName>van der Wisp</LastName><ForeName>Joris</ForeName><Initials>J</Initials></Author>
   <Author><LastName>Hollowquist</LastName><ForeName>Freya</ForeName><Initials>F</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
 <PubmedData><ReferenceList>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000001</ArticleId></ArticleIdList></Reference>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000005</ArticleId></ArticleIdList></Reference>
 </ReferenceList></PubmedData>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000009</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2019</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>CRU2</i> browns what <i>CRU1</i> hardens.</ArticleTitle>
  <Abstract><AbstractText>This invented paper is about CRU1 and CRU2.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Tanglewood</LastName><ForeName>Mei</ForeName><Initials>M</Initials></Author>
   <Author><LastName>Pellowick</LastName><ForeName>Ravi K</ForeName><Initials>RK</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
 <PubmedData><ReferenceList>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000004</ArticleId></ArticleIdList></Reference>
 </ReferenceList></PubmedData>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000010</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2020</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>LOF1</i> turns on <i>FIZ2</i> in rising dough.</ArticleTitle>
  <Abstract><AbstractText>This invented paper is about FIZ2 and LOF1.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Núñez-Farthing</LastName><ForeName>Inés</ForeName><Initials>I</Initials></Author>
   <Author><LastName>Quillfeather</LastName><ForeName>Ada</ForeName><Initials>A</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
 <PubmedData><ReferenceList>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000002</ArticleId></ArticleIdList></Reference>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000003</ArticleId></ArticleIdList></Reference>
 </ReferenceList></PubmedData>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000011</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2020</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>FIZ4</i> opposes <i>FIZ3</i>.</ArticleTitle>
  <Abstract><AbstractText>The invented yeast phosphatase Pop91 undoes the work of Fiz3p. Unlike human LOF3, it does not mind the cold.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>van der Wisp</LastName><ForeName>Joris</ForeName><Initials>J</Initials></Author>
   <Author><LastName>Hollowquist</LastName><ForeName>Freya</ForeName><Initials>F</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
 <PubmedData><ReferenceList>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000005</ArticleId></ArticleIdList></Reference>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000008</ArticleId></ArticleIdList></Reference>
 </ReferenceList></PubmedData>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000012</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2021</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>LOF3</i> holds <i>LOF2</i> back in the cold.</ArticleTitle>
  <Abstract><AbstractText>This invented paper is about LOF2 and LOF3.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Okonbright</LastName><ForeName>Chidi</ForeName><Initials>C</Initials></Author>
   <Author><LastName>Brindlemarsh</LastName><ForeName>Sunniva</ForeName><Initials>S</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
 <PubmedData><ReferenceList>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000006</ArticleId></ArticleIdList></Reference>
 </ReferenceList></PubmedData>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000013</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2021</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] <i>TNG2</i> links sourness to browning.</ArticleTitle>
  <Abstract><AbstractText>This invented paper is about TNG1 and TNG2 and CRU2.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Tanglewood</LastName><ForeName>Marcus J</ForeName><Initials>MJ</Initials></Author>
   <Author><LastName>Pellowick</LastName><ForeName>Ravi K</ForeName><Initials>RK</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
 <PubmedData><ReferenceList>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000007</ArticleId></ArticleIdList></Reference>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000009</ArticleId></ArticleIdList></Reference>
 </ReferenceList></PubmedData>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000014</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2022</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] The <i>FIZ1</i> sensor at atomic resolution.</ArticleTitle>
  <Abstract><AbstractText>This invented paper is about FIZ1 and FIZ2.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Mossgrove</LastName><ForeName>Tobias R</ForeName><Initials>TR</Initials></Author>
   <Author><LastName>Quillfeather</LastName><ForeName>Ada</ForeName><Initials>A</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
 <PubmedData><ReferenceList>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000001</ArticleId></ArticleIdList></Reference>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000002</ArticleId></ArticleIdList></Reference>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000008</ArticleId></ArticleIdList></Reference>
 </ReferenceList></PubmedData>
</PubmedArticle>
<PubmedArticle>
 <MedlineCitation><PMID Version="1">990000015</PMID><Article>
  <Journal><JournalIssue><PubDate><Year>2022</Year></PubDate></JournalIssue><Title>Journal of Invented Baking</Title></Journal>
  <ArticleTitle>[Invented] A screen for loaves that fail in the cold.</ArticleTitle>
  <Abstract><AbstractText>We baked invented deletion strains in the cold. Loaves without <i>CRU1</i>, <i>LOF3</i> or YZD003W fell flat.</AbstractText></Abstract>
  <AuthorList>
   <Author><LastName>Tanglewood</LastName><ForeName>Mei</ForeName><Initials>M</Initials></Author>
   <Author><LastName>Brindlemarsh</LastName><ForeName>Sunniva</ForeName><Initials>S</Initials></Author>
  </AuthorList>
 </Article></MedlineCitation>
 <PubmedData><ReferenceList>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000004</ArticleId></ArticleIdList></Reference>
  <Reference><ArticleIdList><ArticleId IdType="pubmed">990000012</ArticleId></ArticleIdList></Reference>
 </ReferenceList></PubmedData>
</PubmedArticle>
</PubmedArticleSet>
