# Each is defined under the first paragraph, table or figure that uses it. Models, parameters
# and measures bring their own definitions. A term in small letters matches in either case.
AQ: the Autism-Spectrum Quotient, a questionnaire on which a higher score means more autistic traits
RISC: the Rust Inventory of Schizotypal Cognitions, a questionnaire on which a higher score means more schizotypal thinking
SPQ: the Schizotypal Personality Questionnaire, on which a higher score means more schizotypal traits
SCQ: the Social Communication Questionnaire, on which a higher score means more autistic traits
AIC: Akaike's information criterion, which is twice the number of parameters minus twice the log-likelihood; lower is better
BIC: the Bayesian information criterion, which weighs a model's fit against its number of parameters; lower is better
BF₀₁: the Bayes factor for no relation, which is how many times likelier the data are without one than with one
ICC: the intraclass correlation, the share of the variance that is stable within a person from visit to visit
RMSE: the root-mean-square difference between estimates and true values
burn-in: the first trials of the task, which are not scored
held-out: scored on trials that the fit did not see
pooled estimate: one from a hierarchical model of the whole cohort, which weighs each person by what their data can show
protected exceedance: the probability that a model is the commonest in the population, allowing that all may be equally common
robust r: the slope between standardised variables in a regression that gives outliers less weight
misfit: the largest gap between the share of a person's responses in any range and the share that their fit predicts there (Kuiper's V); lower is better
collapsed: said of a fitted prior that has shrunk to a point or whose modes have merged, so that its parameters measure nothing
on a bound: at the lowest or highest value that the fit was allowed, so that the data say only "at least this far"
sitting: one person's trials at one visit
Pareto k: a measure of how far a few importance weights outweigh the rest; above 0.7 an estimate that rests on them is unreliable
