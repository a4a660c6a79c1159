# shellcheck shell=bash
# The set-up that scripts/demo and scripts/test share. It runs in the project's root.

# shellcheck source=scripts/packages.sh
source scripts/packages.sh

# set_up TARGET [CMAKE_OPTION...]: installs missing packages, and builds into build/.
set_up() {
  local target=$1 options=("${@:2}")
  install_missing "${build_packages[@]}" || return
  # With a card at hand, building for it alone takes a third of the time.
  if [[ ! -f build/CMakeCache.txt ]] && nvidia-smi -L >/dev/null 2>&1; then
    options+=(-DCMAKE_CUDA_ARCHITECTURES=native)
  fi
  cmake --preset release --log-level=WARNING "${options[@]}" >/dev/null || return
  local obstacle
  obstacle=$(sed -n 's/^SPIKEMINE_CPU_ONLY:INTERNAL=//p' build/CMakeCache.txt)
  if [[ -z $obstacle ]]; then
    echo "Building build/spikemine for the CPU and the GPU." >&2
  else
    echo "Building build/spikemine for the CPU only: $obstacle." >&2
  fi
  cmake --build --preset release --target "$target" -j "$(nproc)" >&2
}
