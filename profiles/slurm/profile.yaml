# For a SLURM cluster: see docs/running.md. Add your site's slurm_account and
# slurm_partition under default-resources, if it needs them.
executor: slurm
jobs: 50
latency-wait: 60
slurm-init-seconds-before-status-checks: 15
# A submission names more jobs than one argument can hold.
slurm-pass-command-as-script: true
# sacct sees no job, and so no failure, where there is no accounting database. The plugin
# still turns to it where squeue forgets finished jobs within 45 seconds.
slurm-status-command: squeue

# Jobs on the whole cohort grow with their inputs. runtime is in minutes.
default-resources:
  mem_mb: 1000 + int(8 * input.size_mb)
  runtime: 10 + int(input.size_mb / 10)
  disk_mb: 1000 # SLURM is not told it, and the default is a formula that each job would work out
set-resources:
  read_cohort: { mem_mb: 1000 + int(20 * input.size_mb) }
  fit: { mem_mb: 500, runtime: 2 }
  cross_validate: { mem_mb: 500, runtime: 4 }
  recover: { mem_mb: 500, runtime: 5 }
  compete: { mem_mb: 500, runtime: 10 }
  power_batch: { mem_mb: 500, runtime: 10 }
  recover_in_cohort: { mem_mb: 500, runtime: 10 }
  pooling_sample: { mem_mb: 500, runtime: 10 }
  pooling_regression: { runtime: 30 }

# A fit takes less time than its submission, so each submission holds many, which share its
# workers. It asks for at most this many cores, and for the runtimes that then come in turn.
cores: 4
groups:
  fit: fits
  cross_validate: folds
  check_model: simulations
  recover_leader: simulations
  recover: simulations
  compete: simulations
  power_batch: simulations
  recover_in_cohort: cohort_recovery
  pooling_sample: pooling_{round} # apart, since each round waits for the one before
# A submission takes so many chains of jobs, such as a person's BAYES and the fits that start from it.
group-components:
  fits: 400
  folds: 200
  simulations: 8
  cohort_recovery: 8
  pooling_{round}: 12
  figures: 50
