#!/bin/sh
# Renders one picture as a Slurm job array, one part to a task. For 8 parts:
#
#   sbatch --array=1-8 --cpus-per-task=16 render.sbatch 8 scene.ron --samples 8192
#   rayshoal merge scene.part-*-of-8.exr --output scene.png
#
# A task that is requeued, or submitted again, goes on from its checkpoint. The number of parts is
# an argument so that a few can be submitted again alone, with --array=3,7.
# RAYSHOAL names the command, if it is not on the PATH.
#
#SBATCH --job-name=rayshoal
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu

usage="usage: sbatch --array=1-N render.sbatch N SCENE [FLAGS...]"
part="${SLURM_ARRAY_TASK_ID:?$usage}/${1:?$usage}"
shift

# Without cgroups, a task sees all the cores of its node.
export RAYON_NUM_THREADS="${SLURM_CPUS_ON_NODE:-0}"
# With exec, Slurm's SIGTERM reaches the renderer, which saves before it goes.
exec "${RAYSHOAL:-rayshoal}" render --part "$part" --resume "$@"
