#!/usr/bin/env bash
# Starts a one-node SLURM on loopback, runs a cohort on it and locally, and compares the
# results. Then it redoes one fit, makes one fail, and stops SLURM. Not part of the default tests.
# Usage: tests/slurm.sh [PARTICIPANTS]
# Needs root, Debian's slurmctld, slurmd and munge, and snakemake-executor-plugin-slurm.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}"; wait' EXIT
cd "$scratch"
chmod 755 .
mkdir bin state spool cluster local
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=loopback
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=86400
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=16000
PartitionName=main Nodes=localhost Default=YES
CONF

# The plugin clears SLURM_* from a job's environment, and srun needs this one.
printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$SLURM_CONF" "$(command -v srun)" >bin/srun
chmod +x bin/srun
PATH=$scratch/bin:$PATH

mungekey --create --keyfile munge.key
munged --foreground --force --key-file munge.key --socket "$scratch/munge.socket" \
    --pid-file munge.pid --seed-file munge.seed &>munged.log &
daemons+=($!)
sleep 1
slurmctld -D &>slurmctld.log &
daemons+=($!)
slurmd -D -N localhost &>slurmd.log &
daemons+=($!)
echo "Logs are in $scratch"
timeout 60 bash -c 'until sinfo --noheader | grep -q idle; do sleep 1; done'

cat >cohort.yaml <<CONFIG
simulation: { participants: ${1:-6} }
recovery: { participants: 12 }
cross_validation: { folds: ${FOLDS:-2} }
CONFIG
run() { snakemake "$@" --snakefile "$root/Snakefile" --configfile "$scratch/cohort.yaml"; }
# Only the polling is quicker than in the shipped profile.
submit() {
    run "$@" --profile "$root/profiles/slurm" \
        --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2
}
submissions() { squeue --noheader --states all | wc -l; }
fail() { echo "FAILED: $1"; exit 1; }

(cd cluster && submit)
(cd local && run --cores 2)
diff -r {local,cluster}/results/simulated/tables
diff -r {local,cluster}/results/simulated/fits
echo "The tables and fits are identical, after $(submissions) submissions."

cd cluster
fit=results/simulated/fits/sim002/BAYES.json
touch marker
before=$(submissions)
submit "$fit" --force
[[ $(find results/simulated/fits -type f -newer marker) == "$fit" ]] || fail "more was refitted"
(($(submissions) == before + 1)) || fail "one fit took more than one submission"
echo "One fit was redone alone."

cat >broken.py <<'MODEL'
import movingdots as md
import sys


@md.model(sigma=md.width())
def BROKEN(trials, sigma):
    if "movingdots.pipeline.study" not in sys.modules:  # the checks pass, and the fits fail
        raise OverflowError("a planted fault")
    return md.von_mises(trials.estimate - trials.direction, sigma)
MODEL
if timeout 600 bash -c "$(declare -p root scratch; declare -f run submit)
    submit results/simulated/tables/fits.csv --config model_files=[broken.py] models=[BROKEN]" \
    &>broken.log; then fail "a failed job went unnoticed"; fi
grep -q "a planted fault" broken.log || fail "the cause of a failure was not shown"
echo "A failed job stopped the run, with its cause."
