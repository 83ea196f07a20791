#!/usr/bin/env bash
# Runs the scripts of jobs/ under a real SLURM, on two hosts that are network namespaces of this
# machine. The daemons have no authentication, and cannot be reached from outside the namespaces.
#
#   tests/cluster.sh BUILD_FOLDER
set -euo pipefail
build=$(realpath "$1")
tree=$(realpath "$(dirname "$0")/..")
skip() {
  echo "The cluster test is skipped: $1."
  exit 77
}
((EUID == 0)) || skip "it needs root, to make network namespaces"
command -v slurmctld slurmd sbatch ip >/dev/null || skip "it needs slurmctld, slurmd, slurm-client and iproute2"
space=prospect-$$
ip netns add "$space-h1" || skip "network namespaces cannot be made here"

home=$(mktemp -d)
finish() {
  local status=$? host again=''
  # Open MPI 4.1, started by srun on a crowded machine, now and then cannot attach its own segments.
  if ((status != 0)) && [[ -z ${SECOND_TRY:-} ]] && grep -qs 'failed during shared memory init' "$home"/*.out; then
    again=yes
  fi
  ((status == 0)) || tail -n 40 "$home"/*.out "$home"/*.log || true
  for host in h1 h2; do # All that runs in these namespaces was started here.
    ip netns pids "$space-$host" | xargs -r kill -9 || true
    ip netns del "$space-$host" || true
  done
  cd "$build"
  rm -rf "$home"
  if [[ $again ]]; then SECOND_TRY=yes exec "$tree/tests/cluster.sh" "$build"; fi
}
trap finish EXIT

ip netns add "$space-h2"
ip -n "$space-h1" link add wire type veth peer name wire netns "$space-h2"
for i in 1 2; do
  ip -n "$space-h$i" addr add "10.77.0.$i/24" dev wire
  for device in lo wire; do ip -n "$space-h$i" link set "$device" up; done
done

cd "$home"
mkdir state cgroup h1 h2
cp -r "$tree/jobs" "$build/prospect" "$build/tests/dispatcher_probe" .
export SLURM_CONF=$home/slurm.conf PROSPECT=$home/prospect HOME=$home PATH=/usr/sbin:/usr/bin:/sbin:/bin
printf 'CgroupPlugin=cgroup/v1\nCgroupMountpoint=%s/cgroup\n' "$home" >cgroup.conf
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=h1(10.77.0.1)
SlurmUser=slurm
SlurmdUser=slurm
AuthType=auth/none
CredType=cred/none
AuthInfo=cred_expire=5
KillWait=5
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/%n
TmpFS=$home/%n
SlurmctldPidFile=$home/controller.pid
SlurmdPidFile=$home/%n.pid
SlurmctldLogFile=$home/controller.log
SlurmdLogFile=$home/%n.log
NodeName=h[1-2] NodeAddr=10.77.0.[1-2] CPUs=32
PartitionName=all Nodes=ALL Default=YES
CONF
chown -R slurm: "$home"

# on HOST COMMAND...: as the user slurm.
on() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  ip netns exec "$space-$1" unshare --uts sh -c 'hostname "$0"; exec "$@"' "$1" \
    setpriv --reuid=slurm --regid=slurm --clear-groups "${@:2}"
}
await() {
  for _ in $(seq 1200); do
    if "$@"; then return; fi
    sleep 0.2
  done
  echo "Gave up waiting for: $*"
  exit 1
}
check() {
  "${@:2}" || { echo "FAILED: $1" && exit 1; }
  echo "ok: $1"
}
idle() { [[ $(on h1 sinfo -h -o %t%D) == idle2 ]]; }
done_with() { [[ -z $(on h1 squeue -h -o %i -j "$(IFS=, && echo "$*")") ]]; }
labels_in() { [[ -s $1 ]] && (($("$PROSPECT" status "$1" | awk -F, 'NR == 2 { print $4 }') >= $2)); }
submit() { on h1 sbatch --parsable --output="$1.out" "${@:2}"; }

on h1 slurmctld
on h1 slurmd
on h2 slurmd
await idle

jobs/pendulum.py --pool 300 >pool.csv
run=(pool.csv --threshold 3.1416 --classes "stays,flips")
"$PROSPECT" run "${run[@]}" --budget 12 --oracle jobs/pendulum.py --checkpoint whole.h5 --output whole.csv --quiet

# Calls stall after the third label until the signal has been sent, so it always comes in mid-run.
for launcher in "srun --mpi=pmix" mpirun; do
  name=${launcher%% *}
  stalling="while [ \$PROSPECT_STEP -gt 3 ] && [ ! -e $name.go ]; do sleep 0.1; done; jobs/pendulum.py"
  job=$(LAUNCHER=$launcher submit "$name" -N2 -n4 jobs/campaign.sbatch "${run[@]}" --budget 12 \
    --oracle "$stalling" --checkpoint "$name.h5" --output "$name.csv")
  await test -d "$name.h5.calls" -a -s "$name.h5"
  await labels_in "$name.h5" 3
  on h1 scancel --batch --signal=USR1 "$job"
  sleep 1.5
  touch "$name.go"
  campaigns+=("$job")
done

# The oracle as an MPI program, as a step of this job, and as a job of its own; on both hosts at once.
declare -A oracles=(
  [hosts]="hostname >\$PROSPECT_DIR/host; sleep 1; jobs/pendulum.py"
  [mpi]="mpirun --oversubscribe -np 2 ./dispatcher_probe results 1 </dev/null >&2 && jobs/pendulum.py"
  [step]="srun -N1 -n1 jobs/pendulum.py"
  [job]="jobs/as_job.sh jobs/pendulum.py -n1"
)
for name in "${!oracles[@]}"; do
  others+=("$(submit "$name" -N2 -n2 jobs/campaign.sbatch "${run[@]}" --budget 3 --parallel-oracles 3 \
    --oracle-retries 0 --oracle "${oracles[$name]}" --checkpoint "$name.h5")")
done
await done_with "${others[@]}"
for name in "${!oracles[@]}"; do check "the oracle '$name' gives its labels" labels_in "$name.h5" 3; done
check "calls run on both hosts" test "$(sort -u hosts.h5.calls/*/host | xargs)" = "h1 h2"

study=(ripley --runs 5 --queries 5 --pool-size 40 --length-scale 1 --signal-variance 9)
density=(--model high-low --runs 4 --queries 4 --resolution 40)
large=(suggest large.h5 --length-scale 4 --signal-variance 10 --search race)
"$PROSPECT" generate waveform --rows 70000 --labelled 20 --output large.h5
parts=$(submit part --array=0-1 jobs/study_array.sbatch study "${study[@]}")
others=(
  "$(submit study --dependency="afterany:$parts" jobs/study_array.sbatch study "${study[@]}")"
  "$(submit density -N2 -n3 jobs/density_study.sbatch density "${density[@]}")"
  "$(submit hybrid --cpus-per-task=2 jobs/hybrid.sbatch "${large[@]}" --output hybrid.csv)"
  "$(ROWS=2000 RACED_ROWS=4000 WEAK_ROWS=1000 RANKS="1 3" submit scaling -N2 -n4 --oversubscribe jobs/scaling.sbatch scaling --repeats 1)"
  "$(submit plain -n2 --wrap "srun $PROSPECT suggest pool.csv")"
)
await done_with "${others[@]}" "${campaigns[@]}"

for name in srun mpirun; do
  check "$name: the campaign was requeued" grep -q Requeueing "$name.out"
  check "$name: it resumed" grep -q 'resuming after [34] labels' "$name.out"
  check "$name: its history is the uninterrupted one" cmp whole.csv "$name.csv"
  check "$name: no call was repeated" test "$(find "$name.h5.calls" -name input.csv | wc -l)" = 12
done
check "the merged array is the whole study" cmp study.csv <("$PROSPECT" study "${study[@]}" --quiet)
check "the density study is as on one rank" cmp density.csv <("$PROSPECT" density study "${density[@]}")
check "hybrid ranks pick as one does" cmp hybrid.csv <("$PROSPECT" "${large[@]}" --quiet)
check "the scaling study is drawn" grep -q 'Weak scaling' scaling/scaling.html
check "plain srun is told what to do" grep -q 'srun --mpi=pmix' plain.out
