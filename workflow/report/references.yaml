# The methods list each entry that their text cites, as in "Rigoux et al. 2014" or
# "Wei and Stocker (2015)". In alphabetical order.
Cornuet et al. 2012: "Cornuet J-M, Marin J-M, Mira A, Robert CP (2012). Adaptive multiple importance sampling. Scandinavian Journal of Statistics 39:798–812."
Hahn & Wei 2024: "Hahn M, Wei X-X (2024). A unifying theory explains seemingly contradictory biases in perceptual estimation. Nature Neuroscience 27:793–804."
Karvelis et al. 2018: "Karvelis P, Seitz AR, Lawrie SM, Seriès P (2018). Autistic traits, but not schizotypy, predict increased weighting of sensory information in Bayesian visual integration. eLife 7:e34115."
Laquitaine & Gardner 2018: "Laquitaine S, Gardner JL (2018). A switching observer for human perceptual estimation. Neuron 97:462–474."
Noel et al. 2021: "Noel J-P, Zhang L-Q, Stocker AA, Angelaki DE (2021). Individuals with autism spectrum disorder have altered visual encoding capacity. PLOS Biology 19:e3001215."
Rigoux et al. 2014: "Rigoux L, Stephan KE, Friston KJ, Daunizeau J (2014). Bayesian model selection for group studies, revisited. NeuroImage 84:971–985."
Stephan et al. 2009: "Stephan KE, Penny WD, Daunizeau J, Moran RJ, Friston KJ (2009). Bayesian model selection for group studies. NeuroImage 46:1004–1017."
Stephens 1970: "Stephens MA (1970). Use of the Kolmogorov–Smirnov, Cramér–von Mises and related statistics without extensive tables. Journal of the Royal Statistical Society B 32:115–122."
Valton et al. 2019: "Valton V, Karvelis P, Richards KL, Seitz AR, Lawrie SM, Seriès P (2019). Acquisition of visual priors and induced hallucinations in chronic schizophrenia. Brain 142:2523–2537."
van Doorn et al. 2018: "van Doorn J, Ly A, Marsman M, Wagenmakers E-J (2018). Bayesian inference for Kendall's rank correlation coefficient. The American Statistician 72:303–308."
Wei & Stocker 2015: "Wei X-X, Stocker AA (2015). A Bayesian observer model constrained by efficient coding can explain 'anti-Bayesian' percepts. Nature Neuroscience 18:1509–1517."
Zhang & Luck 2008: "Zhang W, Luck SJ (2008). Discrete fixed-resolution representations in visual working memory. Nature 453:233–235."
