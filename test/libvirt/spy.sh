#!/bin/bash
# Stands before the real virsh on the PATH. It logs each command, and plays the faults that a test has queued for it.
here=${0%/*}
case "$3" in *socket=%2F*) ;; *) exec "$here/real" "$@" ;; esac

# Takes a line to log, its command and its file. Sets $fault, and what virsh says to it.
meet() {
  printf '%s\n' "$1" >>"$here/calls"
  fault=
  queue="$here/faults/${2:0:40}"
  [ -s "$queue" ] || queue="$here/faults/any"
  if [ -s "$queue" ]; then
    read -r fault <"$queue"
    sed -i 1d "$queue"
  fi
  case $fault in
    busy | throttled) said='Timed out during operation: cannot acquire state change lock' ;;
    invalid) said="XML error: $(cat "$3")" ;;
    lost-*) said='End of file while reading data: Input/output error' ;;
  esac
}

# A session. Each line holds one read between its marks, one write, or the mark that ends a script.
if [ $# = 3 ]; then
  exec "$here/real" "$@" < <(
    while IFS= read -r line; do
      case $line in
        "echo Z"*) fault= ;;
        echo*) meet "$line" "$line" /dev/null && line="${fault:+echo --err '$said';}$line" && fault= ;;
        *) file=${line##* } && meet "${line%% *}" "${line%% *}" "${file//\'/}" ;;
      esac
      case $fault in
        '') ;;
        lost-reply) line="$line;echo --err '$said'" ;;
        *) line="echo --err '${said//[\'$'\n']/ }'" ;;
      esac
      printf '%s\n' "$line"
    done 2>/dev/null
  )
fi

meet "$4" "$4" "${@: -1}"
case $fault in
  '') exec "$here/real" "$@" ;;
  lost-reply) "$here/real" "$@" ;;
esac
echo "error: $said" >&2
exit 1
