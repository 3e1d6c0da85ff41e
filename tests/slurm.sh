#!/usr/bin/env bash
# Starts a one-node SLURM on loopback, runs a cohort on it and locally, and compares the results.
# Then it redoes one fit, makes one fail, measures what fits cost, and stops SLURM.
# It is not among the default tests. Usage: tests/slurm.sh [same] [failure] [cost]
# PARTICIPANTS and MODELS set the cohort whose cost is measured.
# Needs root, Debian's slurmctld, slurmd and munge, and snakemake-executor-plugin-slurm.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}"; wait' EXIT
cd "$scratch"
chmod 755 .
mkdir bin state spool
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

run() { snakemake "$@" --snakefile "$root/Snakefile" --configfile cohort.yaml; }
# Only the polling is quicker than in the shipped profile.
submit() {
    timeout 1800 snakemake "$@" --snakefile "$root/Snakefile" --configfile cohort.yaml \
        --profile "$root/profiles/slurm" \
        --slurm-init-seconds-before-status-checks 1 --seconds-between-status-checks 1
}
submissions() { squeue --noheader --states all | wc -l; }
fail() {
    echo "FAILED: $1"
    exit 1
}
configure() { mkdir -p "$1"/{local,cluster} && tee "$1"/{local,cluster}/cohort.yaml >/dev/null; }

same() {
    configure same <<CONFIG
simulation: { participants: 8 }
models: [BAYES, BAYES_pi, ADD1]
recovery: { models: [BAYES], participants: 12 }
cross_validation: { folds: 2 }
CONFIG
    (cd same/local && run --cores 2)
    cd same/cluster
    # Small submissions, so that each stage has several, as in a large cohort.
    submit --group-components fits=8 folds=12 simulations=3 cohort_recovery=8 figures=50
    diff -r {../local/,}results/simulated/tables
    diff -r {../local/,}results/simulated/fits
    echo "The tables and fits are identical, after $(submissions) submissions."

    local fit=results/simulated/fits/sim002/BAYES.json before
    touch marker
    before=$(submissions)
    submit "$fit" --force
    [[ $(find results/simulated/fits -type f -newer marker) == "$fit" ]] || fail "more was refitted"
    (($(submissions) == before + 1)) || fail "one fit took more than one submission"
    echo "One fit was redone alone."
}

failure() {
    configure failure <<<'{ simulation: { participants: 6 }, models: [BAYES, BROKEN], model_files: [m.py] }'
    cd failure/cluster
    cat >m.py <<'MODEL'
import os
import movingdots as md


@md.model(sigma=md.width())
def BROKEN(trials, sigma):
    if os.path.exists("break"):
        raise OverflowError("a planted fault")
    return md.von_mises(trials.estimate - trials.direction, sigma)
MODEL
    run results/simulated/work/plan.json --cores 1
    touch break
    if submit results/simulated/tables/fits.csv &>printed; then fail "a failure went unnoticed"; fi
    tail -n 5 printed | grep "a planted fault" || fail "the run did not end with the cause"
    echo "A failed job stopped the run, with its cause."
}

# Shells append their own and their children's CPU time, as "1m2.5s 0m0.1s", to a file.
seconds() { tr -s 'ms ' ' ' <"$1" | awk '{ sum += 60 * ($1 + $3) + $2 + $4 } END { print sum }'; }

cost() {
    configure cost <<<"{ simulation: { participants: ${PARTICIPANTS:-91} }, models: ${MODELS:-null} }"
    local target=results/simulated/tables/fits.csv place fits
    for place in local cluster; do
        (cd cost/$place && run results/simulated/work/plan.json --cores 1)
    done
    (cd cost/local && run $target --cores 4 && times >../local.cpu)
    (cd cost/cluster && submit $target --precommand "trap times\\>\\>../nodes.cpu EXIT" &&
        times >../submitter.cpu)
    cd cost
    diff -r {local,cluster}/results/simulated/fits
    fits=$(find local/results/simulated/fits -name '*.json' | wc -l)
    awk -v fits="$fits" -v here="$(seconds local.cpu)" -v nodes="$(seconds nodes.cpu)" \
        -v submitter="$(seconds submitter.cpu)" 'BEGIN {
        printf "CPU seconds for each of %d fits: %.3f locally; %.3f on nodes and %.3f to submit.\n",
            fits, here / fits, nodes / fits, submitter / fits
        printf "A fit costs %.2f times as much on the cluster.\n", (nodes + submitter) / here
        exit nodes + submitter > 1.5 * here }' || fail "that is over 1.5 times"
}

for check in ${@:-same failure cost}; do ("$check"); done
