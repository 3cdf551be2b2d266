#!/bin/bash
# Stands before the real virsh on the PATH. It logs each command, and plays the faults that a test has queued for it.
here=$(dirname "$0")
case "$3" in *socket=%2F*) ;; *) exec "$here/real" "$@" ;; esac
printf '%s\n' "$4" >>"$here/calls"
fault=
queue="$here/faults/${4:0:40}"
[ -s "$queue" ] || queue="$here/faults/any"
if [ -s "$queue" ]; then
  read -r fault <"$queue"
  sed -i 1d "$queue"
fi
case $fault in
  '') exec "$here/real" "$@" ;;
  busy | throttled) said='Timed out during operation: cannot acquire state change lock' ;;
  invalid) said="XML error: $(cat "${@: -1}")" ;;
  lost-reply) "$here/real" "$@" ;&
  lost-request) said='End of file while reading data: Input/output error' ;;
esac
echo "error: $said" >&2
exit 1
