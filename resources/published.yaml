# Numbers from the original study, which the report sets beside a cohort's own when the
# design is the same. Entries that name a table's row use that table's names.
source: >-
  Karvelis, Seitz, Lawrie & Seriès (2018), eLife 7:e34115, doi:10.7554/eLife.34115, and the
  supplement of its preprint (3 November 2017)

participants: 91
excluded: 8

# At ±32°, then elsewhere. The reaction times are printed as 201.87 and 207.75 ms; the same
# task takes about 2.2 s in Valton et al. (2019), so they are read here as 2.02 and 2.08 s.
frequent_and_other:
  sd: [11.9, 13.84]
  detection: [0.7557, 0.667]
  rt: [2.02, 2.08]
median_p_rel: 1.6

onset_under: { rt_ratio: 150, detection_ratio: 120, p_rel: 210 }

mean_parameters: { theta_exp: 40, sigma_exp: 15, sigma_sens: 10, alpha: 0.06, sigma_m: 10 }

# Robust r and p against AQ.
aq:
  mean_abs_bias: [-0.175, "0.053"]
  mean_sd: [-0.327, "< 0.001"]
  hallucinations: [-0.238, "0.010"]
  theta_exp: [0.031, "0.820"]
  sigma_exp: [0.018, "0.962"]
  sigma_sens: [-0.185, "0.011"]
  alpha: [-0.135, "0.238"]

# Rank-sum z and p between the two background luminances.
luminance:
  mean_abs_bias: [0.652, "0.514"]
  mean_sd: [-0.406, "0.685"]
  hallucinations: [0.128, "0.898"]
  hallucinations_frequent: [0.870, "0.384"]
  mean_rt: [0.479, "0.632"]

bayes_pi_p: 0.378

# Pearson's r. The spread of the true values, on which r depends, is unpublished.
recovery:
  BAYES: { theta_exp: 0.90, sigma_exp: 0.92, sigma_sens: 0.95, alpha: 0.98 }
  BAYES_pi: { pi: 0.4 }
