# shellcheck shell=bash disable=SC2034
# The Debian, Ubuntu and Python packages that the project needs, and how the scripts install them.

build_packages=(
  g++ cmake ninja-build pkg-config
  libboost-program-options-dev libfmt-dev nlohmann-json3-dev
  libpugixml-dev libyaml-cpp-dev
  libeigen3-dev libhwy-dev libssl-dev
  libhdf5-dev zlib1g-dev libbz2-dev libmatio-dev libminizip-dev
  libzmq3-dev libcpp-httplib-dev
  catch2
)
test_packages=(dpkg-dev file python3-pytest)
# For the pages' tests. Ubuntu has Chromium only as a snap, so they are skipped there.
if grep -qsx ID=debian /etc/os-release; then
  test_packages+=(chromium chromium-driver python3-selenium)
fi
mpi_packages=(openmpi-bin libopenmpi-dev)
python_packages=(python3-dev python3-venv)
# Debian 12 has these. From version 22, clang-tidy passes over system headers, which halves its time.
lint_packages=(git clang-22 clang-format-22 clang-tidy-22 eslint shellcheck)
sanitize_packages=(clang-22 libclang-rt-22-dev)

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu; assuming that you have the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "That needs root. Ask your administrator to run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Makes build/venv from the system's Python, with the packages of scripts/requirements.txt.
install_python_packages() {
  local wanted=scripts/requirements.txt installed=build/venv/requirements.txt
  if cmp -s "$wanted" "$installed"; then return; fi
  echo "Installing Python packages into build/venv" >&2
  /usr/bin/python3 -m venv build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check --no-compile -r "$wanted"
  cp "$wanted" "$installed"
}
