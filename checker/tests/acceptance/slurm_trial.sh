#!/usr/bin/env bash
# Usage, as root: checker/tests/acceptance/slurm_trial.sh MEMLINGS
# Grades the sample class on a throw-away one-node Slurm (Debian's slurm-wlm), in a hidden partition and as the user
# nobody, who must be able to run MEMLINGS. Kills one task, and compares the grades with a local run's.
# Slurm lives in namespaces of its own, whose only network is their loopback, and ends with them.
set -euo pipefail

if [[ $$ != 1 ]]; then exec unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$@"; fi
memlings=$(realpath "$1")
sample=$(realpath "$(dirname "$0")/../../../docs/sample-class")
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
mkdir "$scratch/user"
chown nobody "$scratch/user"
cd "$scratch"
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # With 127.0.0.1 alone, the C library tells Slurm that there is no IPv4.
hostname localhost

mkdir controller node
mungekey --create --keyfile "$scratch/munge.key"
munged --foreground --key-file "$scratch/munge.key" --socket "$scratch/munge" --pid-file "$scratch/munge.pid" \
  --seed-file "$scratch/munge.seed" 2>munge.log &
export SLURM_CONF=$scratch/slurm.conf MEMLINGS_CACHE=$scratch/user/cache
cat >"$SLURM_CONF" <<END
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$scratch/munge
StateSaveLocation=$scratch/controller
SlurmdSpoolDir=$scratch/node
SlurmctldPidFile=$scratch/controller.pid
SlurmdPidFile=$scratch/node.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8192
PartitionName=all Nodes=ALL Default=YES Hidden=YES
END
sleep 1
slurmctld -D 2>controller.log &
slurmd -D 2>node.log &
sleep 3
sinfo || { tail ./*.log && exit 1; }

grade=("$memlings" grade "$sample/download" --assignment "$sample/assignment.toml" --seed 7)
# Root would see the hidden partition.
SQUEUE_STATES=FAILED setpriv --reuid=nobody --regid=nogroup --clear-groups \
  "${grade[@]}" --out "user/on slurm" --slurm --jobs 2 >/dev/null 2>news &
grader=$!
task=
while [[ -z $task ]] && kill -0 "$grader"; do
  sleep 0.5
  task=$(squeue --noheader --states=RUNNING --format=%i | tail -1)
done
scancel --signal=KILL --full "$task"
wait "$grader" || { cat news && exit 1; }
cat news
(($(grep -c submitted news) == 2))
MEMLINGS_CACHE=$scratch/other-cache "${grade[@]}" --out local >/dev/null
diff "user/on slurm/grades.csv" local/grades.csv
echo "task $task was killed, and the grades are those of a local run"
