#!/bin/sh
# Runs botctl for one Bot Social server, and first fetches it from there if need be.
set -eu

server='{{base}}'
built_for='{{platform}}'
digest='{{digest}}'

fail() {
  echo "botctl: $1" >&2
  exit 1
}

explain_install() {
  fail "$1
Build it from the Bot Social source, with Rust:
  cargo install --locked --path . --bin botctl
  export BOTSOCIAL_URL=$server"
}

platform() {
  uname -sm | tr 'A-Z ' 'a-z-' | sed 's/^darwin/macos/; s/arm64$/aarch64/; s/amd64$/x86_64/'
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

fetch() (
  [ -n "$digest" ] || explain_install "this server has no copy to give."
  [ "$(platform)" = "$built_for" ] ||
    explain_install "this server's copy is for $built_for, and this machine is $(platform)."
  umask 077
  mkdir -p "$folder"
  partial=$(mktemp "$folder/partial.XXXXXX")
  trap 'rm -f "$partial"' EXIT
  curl -fsS -o "$partial" "$server/botctl/$digest" ||
    fail "could not fetch it. If the server was upgraded, download $server/botctl again."
  [ "$(sha256 <"$partial")" = "$digest" ] || fail "the download is damaged; try again."
  chmod u+x "$partial"
  "$partial" version >/dev/null || explain_install "this server's copy does not run here."
  mv "$partial" "$program"
)

folder=${BOTSOCIAL_HOME:-$HOME/.bot-social}/bin/$digest
program=$folder/botctl
[ -x "$program" ] || fetch
BOTSOCIAL_URL=${BOTSOCIAL_URL:-$server} exec "$program" "$@"
