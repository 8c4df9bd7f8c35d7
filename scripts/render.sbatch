#!/bin/sh
# Renders one picture as a Slurm job array, one part to a task. For 8 parts:
#
#   sbatch --array=1-8 --cpus-per-task=16 render.sbatch 8 scene.ron --samples 8192
#   rayshoal merge scene.part-*-of-8.exr --output scene.png
#
# A task that is requeued, or submitted again, goes on from its checkpoint. The number of parts is
# an argument so that a few can be submitted again alone, with --array=3,7.
# Each task puts its part in the names that --output and --checkpoint give, and writes an EXR:
# with `-o out/room.png`, the third of 8 writes out/room.part-3-of-8.exr.
# RAYSHOAL names the command, if it is not on the PATH.
#
#SBATCH --job-name=rayshoal
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu

usage="usage: sbatch --array=1-N render.sbatch N SCENE [FLAGS...]"
number="${SLURM_ARRAY_TASK_ID:?$usage}"
count="${1:?$usage}"
shift

# Each argument goes from the front of the list to its end, with any file's name made this task's.
previous=
for argument do
  shift
  case $previous in
    -o | -qo | --output | --checkpoint) names_a_file=true ;;
    *) names_a_file=false ;;
  esac
  previous=$argument
  case $argument in
    -o?* | -qo?* | --output=* | --checkpoint=*) names_a_file=true ;;
  esac
  if $names_a_file; then
    stem=${argument%.[eE][xX][rR]}
    argument="${stem%.[pP][nN][gG]}.part-$number-of-$count.exr"
  fi
  set -- "$@" "$argument"
done

# Without cgroups, a task sees all the cores of its node.
export RAYON_NUM_THREADS="${SLURM_CPUS_ON_NODE:-0}"
# With exec, Slurm's SIGTERM reaches the renderer, which saves before it goes.
exec "${RAYSHOAL:-rayshoal}" render --part "$number/$count" --resume "$@"
