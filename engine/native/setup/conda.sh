# Sourced by the set-up scripts: conda-forge packages in a per-user cache, a folder per list of packages.
# shellcheck shell=bash

cache=${ANUVAD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/anuvad}

fail() {
  printf 'anuvad set-up: %s\n' "$*" >&2
  exit 1
}

digest() { sha256sum | cut -c1-12; }

# packages NAME SPEC... installs the packages unless they are cached, and prints their folder.
packages() {
  local name=$1 prefix conda
  shift
  prefix=$cache/$name-$(echo "$@" | digest)
  if [[ ! -e $prefix/.complete ]]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda || command -v "${MAMBA_EXE:-${CONDA_EXE:-}}") ||
      fail "none of micromamba, mamba or conda is on PATH. micromamba is one file and needs no root:" \
        "see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
    mkdir -p "$cache"
    (
      flock 9
      [[ -e $prefix/.complete ]] && exit
      echo "Installing $* into $prefix" >&2
      rm -rf "$prefix"
      "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 &&
        touch "$prefix/.complete"
    ) 9>"$prefix.lock" || fail "could not install $*"
  fi
  echo "$prefix"
}

# python_packages NAME PIP_ARGUMENT... prints the folder of a Python, of the project's version, that has those packages.
python_packages() {
  local name=$1 prefix
  shift
  prefix=$(packages "$name-$(echo "$@" | digest)" "python=$(<"$(dirname "${BASH_SOURCE[0]}")/../../../.python-version")" pip) || exit
  if [[ ! -e $prefix/.pip ]]; then
    echo "Installing $* into $prefix" >&2
    "$prefix/bin/python" -m pip install --quiet "$@" >&2 || fail "could not install $*"
    touch "$prefix/.pip"
  fi
  echo "$prefix"
}
