#!/usr/bin/env bash
# Runs the scripts of jobs/ under a real SLURM, on two hosts that are network namespaces of this
# machine. The daemons have no authentication, and cannot be reached from outside the namespaces.
#
# Nothing here waits for a length of time: an oracle stalls until the event that the test needs.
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
# Open MPI 4.1, started by srun on a crowded machine, now and then fails inside MPI_Init. It cannot
# attach its own segments, or its TCP layer jumps to address 0, which leaves a trace of one frame.
mpi_failed_to_start() {
  grep -qszP 'failed during shared memory init|address: \(nil\)\n.*\[ 0\].*\n.*End of error' "$home"/*.out
}
finish() {
  local status=$? host again=''
  if ((status != 0)) && [[ -z ${SECOND_TRY:-} ]] && mpi_failed_to_start; then again=yes; fi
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
cp -r "$tree/jobs" "$tree/examples/beam" "$build/prospect" "$build/tests/dispatcher_probe" .
export SLURM_CONF=$home/slurm.conf PROSPECT=$home/prospect HOME=$home PATH=/usr/sbin:/usr/bin:/sbin:/bin
printf 'CgroupPlugin=cgroup/v1\nCgroupMountpoint=%s/cgroup\n' "$home" >cgroup.conf
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=h1(10.77.0.1)
SlurmUser=slurm
SlurmdUser=slurm
AuthType=auth/none
CredType=cred/none
AuthInfo=cred_expire=10
KillWait=5
MessageTimeout=60
BatchStartTimeout=60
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
  local deadline=$((SECONDS + 300))
  until "$@"; do
    ((SECONDS < deadline)) || { echo "Gave up waiting for: $*" && exit 1; }
    if mpi_failed_to_start; then echo "Open MPI failed to start." && exit 1; fi
    sleep 0.2
  done
}
check() {
  "${@:2}" || { echo "FAILED: $1" && exit 1; }
  echo "ok: $1"
}
idle() { [[ $(on h1 sinfo -h -o %t%D) == idle2 ]]; }
done_with() { [[ -z $(on h1 squeue -h -o %i -j "$(IFS=, && echo "$*")") ]]; }
labels_in() { [[ -s $1 ]] && (($("$PROSPECT" status "$1" | awk -F, 'NR == 2 { print $4 }') >= $2)); }
lacks() { [[ -f $2 ]] && ! grep -q "$1" "$2"; }
calls_in() { (($(find "$1.calls" -name input.csv | wc -l) == $2)); }
warn() { on h1 scancel --batch --signal=USR1 "$1"; }
submit() { on h1 sbatch --parsable --output="$1.out" "${@:2}"; }

on h1 slurmctld
on h1 slurmd
on h2 slurmd
await idle

jobs/pendulum.py --pool 300 >pool.csv
run=(pool.csv --threshold 3.1416 --classes "stays,flips")
"$PROSPECT" run "${run[@]}" --budget 12 --oracle jobs/pendulum.py --checkpoint whole.h5 --output whole.csv --quiet

# The how-to guide's probability of failure, which is 8.464e-5: the deflection is log-normal.
beam=$(submit beam -N2 -n4 jobs/campaign.sbatch --anywhere --bounds beam/inputs.csv --oracle beam/oracle.sh \
  --isolate-calls --parallel-oracles 4 --threshold 30 --target-share-error 0.05 --budget 200 \
  --draws 1000000 --checkpoint beam.h5 --output beam.csv)
await done_with "$beam"
# shellcheck disable=SC2016 # The fields are awk's.
check "the beam's share is found" awk -F, 'END { exit !(NR < 150 && $10 > 8.0e-5 && $10 < 8.9e-5) }' beam.csv

# A wrapper around prospect that leaves the file warned.JOB.RANK once its rank has been sent USR1.
cat >witness <<'SCRIPT'
#!/bin/bash
./prospect "$@" &
trap 'again=yes; kill -USR1 $!; : >"warned.$SLURM_JOB_ID.$PMIX_RANK"' USR1
while again='' && { wait $!; status=$?; } && [[ $again && $status == 138 ]]; do :; done
exit "$status"
SCRIPT
# stall STEP NAME FILE: an oracle that at this step leaves NAME.stalled, and answers once FILE exists.
cat >stall <<'SCRIPT'
#!/bin/sh
if [ "$PROSPECT_STEP" = "$1" ]; then
  touch "$2.stalled"
  until [ -e "$3" ]; do sleep 0.2; done
fi
exec jobs/pendulum.py
SCRIPT
chmod +x witness stall
# shellcheck disable=SC2016 # The oracle's shell expands it.
master_warned='warned.$SLURM_JOB_ID.0'

# Campaigns that are warned during their fourth call.
for launcher in "srun --mpi=pmix" mpirun; do
  name=${launcher%% *}
  job=$(PROSPECT=./witness LAUNCHER=$launcher submit "$name" -N2 -n4 jobs/campaign.sbatch "${run[@]}" \
    --budget 12 --oracle "./stall 4 $name $master_warned" --checkpoint "$name.h5" --output "$name.csv")
  await test -e "$name.stalled"
  warn "$job"
  campaigns+=("$job")
done

# The last task of an array, whose job id is the array's own, is warned while the first is in a call.
cat >array.sbatch <<SCRIPT
#!/bin/bash
source jobs/slurm.sh
name=task-\$SLURM_ARRAY_TASK_ID
go=(task-1.resumed "$master_warned")
resumable run ${run[*]} --budget 3 --checkpoint \$name.h5 --output \$name.csv \\
  --oracle "./stall 2 \$name \${go[SLURM_ARRAY_TASK_ID]}"
SCRIPT
array=$(PROSPECT=./witness submit task-%a --array=0-1 --requeue --open-mode=append array.sbatch)
await test -e task-0.stalled -a -e task-1.stalled
warn "${array}_1"
campaigns+=("$array")

# Three jobs that must not be requeued: one whose time limit is shorter than the warning's lead, one
# that has saved nothing when it is warned, and one whose command has no checkpoint.
echo "checkpoint = short.h5" >short.conf
short=$(submit short -n1 --time=20 jobs/campaign.sbatch "${run[@]}" --budget 3 --config short.conf \
  --oracle "./stall 2 short go")
stuck=$(PROSPECT=./witness submit stuck -n1 jobs/campaign.sbatch "${run[@]}" --budget 3 \
  --checkpoint stuck.h5 --oracle "./stall 1 stuck $master_warned; exit 1")
"$PROSPECT" generate ripley --rows 30 --labelled 10 --output few.csv
unsaved=$(submit unsaved -N1 --cpus-per-task=1 jobs/hybrid.sbatch suggest few.csv --output unsaved.csv \
  --strategy command --command "touch unsaved.stalled; until [ -e go ]; do sleep 0.2; done
                                echo row,score; seq -f %g,1 0 29")
await test -e short.stalled -a -e stuck.stalled -a -e unsaved.stalled
for job in "$short" "$stuck" "$unsaved"; do warn "$job"; done
await grep -q 'warning is put off' short.out
await grep -q 'so it runs on' unsaved.out
touch go
await done_with "$short" "$stuck" "$unsaved"
check "a job with a short time limit goes on working" labels_in short.h5 3
check "a job that saved nothing says why it ends" grep -q 'not requeued: it saved no' stuck.out
check "a command with no checkpoint finishes" test -s unsaved.csv
for name in short stuck unsaved; do check "the job '$name' is not requeued" lacks Requeueing "$name.out"; done

# In an interactive shell prospect runs alone, and launchers still work. Only the shell that has the
# terminal reads this file. The ranks of one launch print the version once between them.
cat >typed <<'SCRIPT'
set -e
{
  ./prospect --version
  echo "$(./prospect --version)"
  ./prospect --help | grep -c '^ *suggest '
  sh -c './prospect suggest few.csv --quiet; true' | wc -l
  mpirun --oversubscribe -np 2 ./prospect --version </dev/null
  srun --overlap --mpi=pmix -n2 ./witness --version </dev/null
  sbatch --quiet -n1 --output="batch-${SLURM_MPI_TYPE:-none}.out" --wrap './prospect --version; true' >/dev/null
} >"shell-${SLURM_MPI_TYPE:-none}.out" 2>&1
exit
SCRIPT
version=$("$PROSPECT" --version)
in_terminal() { on h1 env SHELL=/bin/sh timeout 300 script --quiet --return --command "$1" /dev/null </dev/null; }
for mpi in none pmix; do
  in_terminal "srun --mpi=$mpi -n4 --pty bash --rcfile typed" >>terminal.log
  check "commands run in an interactive shell with --mpi=$mpi" \
    cmp "shell-$mpi.out" <(printf '%s\n' "$version" "$version" 1 2 "$version" "$version")
  await test -s "batch-$mpi.out"
  check "so do those of a job that it submits" cmp "batch-$mpi.out" <(echo "$version")
done
in_terminal "srun --mpi=pmix -n2 --pty bash -c 'time ./prospect --version >>timed.out'" >>terminal.log
check "ranks that are started through time, with a terminal, are one launch" cmp timed.out <(echo "$version")

# The oracle as an MPI program, as a step of this job, and as a job of its own; on both hosts at once.
declare -A oracles=(
  [hosts]="touch on.\$(hostname); until [ -e on.h1 ] && [ -e on.h2 ]; do sleep 0.2; done; jobs/pendulum.py"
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
check "calls run on both hosts" test -e on.h1 -a -e on.h2

await grep -q resuming task-1.out
touch task-1.resumed

study=(ripley --runs 5 --queries 5 --pool-size 40 --length-scale 1 --signal-variance 9)
density=(--model high-low --runs 4 --queries 4 --resolution 40)
large=(suggest large.h5 --length-scale 4 --signal-variance 10 --search race)
"$PROSPECT" generate waveform --rows 70000 --labelled 20 --output large.h5
# shellcheck disable=SC2016 # The script expands it.
printf '#!/bin/sh\n[ "$PMIX_RANK" = 0 ] && exec sleep 600\n' >crashing # Its second rank fails at once.
chmod +x crashing
parts=$(submit part --array=0-1 jobs/study_array.sbatch study "${study[@]}")
others=(
  "$(submit study --dependency="afterany:$parts" jobs/study_array.sbatch study "${study[@]}")"
  "$(submit density -N2 -n3 jobs/density_study.sbatch density "${density[@]}")"
  "$(submit hybrid --cpus-per-task=2 jobs/hybrid.sbatch "${large[@]}" --output hybrid.csv)"
  "$(ROWS=2000 RACED_ROWS=4000 WEAK_ROWS=1000 RANKS="1 3" submit scaling -N2 -n4 --oversubscribe jobs/scaling.sbatch scaling --repeats 1)"
  "$(SLURM_WAIT=1 PROSPECT=./crashing submit crashed -n2 jobs/campaign.sbatch)"
  "$(submit plain -n2 --wrap "srun $PROSPECT suggest pool.csv")"
)
await done_with "${others[@]}" "${campaigns[@]}"

for name in srun mpirun; do
  check "$name: the campaign was requeued" grep -q Requeueing "$name.out"
  check "$name: it resumed" grep -q 'resuming after 4 labels' "$name.out"
  check "$name: its history is the uninterrupted one" cmp whole.csv "$name.csv"
  check "$name: no call was repeated" calls_in "$name.h5" 12
done
check "the warned task of the array resumed" grep -q 'resuming after 2 labels' task-1.out
check "the other task was not restarted" lacks resuming task-0.out
check "both tasks finished" cmp task-0.csv task-1.csv
check "the merged array is the whole study" cmp study.csv <("$PROSPECT" study "${study[@]}" --quiet)
check "the density study is as on one rank" cmp density.csv <("$PROSPECT" density study "${density[@]}")
check "hybrid ranks pick as one does" cmp hybrid.csv <("$PROSPECT" "${large[@]}" --quiet)
check "the scaling study is drawn" grep -q 'Weak scaling' scaling/scaling.html
check "a rank that never starts ends its job" grep -q 'First task exited' crashed.out
check "plain srun is told what to do" grep -q 'srun --mpi=pmix' plain.out
