# For a SLURM cluster: see docs/running.md. Add your site's slurm_account and
# slurm_partition under default-resources, if it needs them.
executor: slurm
jobs: 50
latency-wait: 60

# No job of a cohort of usual size needs more. runtime is in minutes.
default-resources:
  mem_mb: 1000
  runtime: 10
set-resources:
  read_cohort: { mem_mb: 4000, runtime: 30 }
  fit: { mem_mb: 400, runtime: 2 }
  recover: { mem_mb: 400, runtime: 5 }
  compete: { mem_mb: 400, runtime: 10 }
  power_batch: { mem_mb: 400, runtime: 10 }
  pooled: { runtime: 30 }
  participant_pages: { runtime: 30 }

# A fit takes less time than its submission, so each submission holds many. It asks for
# at most this many cores, and for the sum of the runtimes that then run in turn.
cores: 4
groups:
  fit: fits
  recover: simulations
  compete: simulations
  power_batch: simulations
group-components:
  fits: 48
  simulations: 8
