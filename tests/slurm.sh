#!/usr/bin/env bash
# Starts a one-node SLURM on loopback, runs a small cohort on it and locally, compares the
# tables, and stops SLURM. Not part of the default tests.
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

cat >small.yaml <<'CONFIG'
simulation: { participants: 6 }
recovery: { participants: 3 }
CONFIG
run() { snakemake --snakefile "$root/Snakefile" --configfile "$scratch/small.yaml" "$@"; }
# There is no accounting database here, so sacct cannot tell a job's state.
(cd cluster && run --profile "$root/profiles/slurm" --slurm-status-command squeue \
    --slurm-init-seconds-before-status-checks 3 --seconds-between-status-checks 3)
(cd local && run --cores 2)
diff -r {local,cluster}/results/simulated/tables
echo "The tables are identical, after $(squeue --noheader --states all | wc -l) submissions."
