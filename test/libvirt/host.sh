#!/bin/bash
# Runs libvirtd until standard input closes. It must be the first process of new network, mount and PID namespaces,
# so that it sees none of this machine's networks or VMs, and all that it started ends with it. Usage: host.sh FOLDER
set -eu
dir=$1
[ $$ = 1 ] || { echo 'Run this through unshare.' >&2; exit 1; }
mkdir -p "$dir"/{etc,run,lib,log,cache,dev}
mount -t sysfs sysfs /sys

# A /dev without kvm, so that VMs use software emulation everywhere.
mount -t tmpfs -o mode=755 dev "$dir/dev"
mkdir "$dir"/dev/{pts,net,shm}
for node in null zero full random urandom tty net/tun; do
  touch "$dir/dev/$node"
  mount --bind "/dev/$node" "$dir/dev/$node"
done
mount -t devpts -o newinstance,ptmxmode=666 pts "$dir/dev/pts"
ln -s pts/ptmx "$dir/dev/ptmx"
ln -s /proc/self/fd "$dir/dev/fd"
mount --rbind "$dir/dev" /dev

mount --bind "$dir/run" /run
mount --bind "$dir/etc" /etc/libvirt
for part in lib log cache; do mount --bind "$dir/$part" "/var/$part/libvirt"; done
mkdir -p /run/sshd
ip link set lo up

printf '%s\n' 'security_driver = "none"' 'cgroup_controllers = []' 'namespaces = []' 'remember_owner = 0' \
  'user = "root"' 'group = "root"' 'stdio_handler = "file"' >/etc/libvirt/qemu.conf
printf '%s\n' 'auth_unix_rw = "none"' 'auth_unix_ro = "none"' 'unix_sock_rw_perms = "0700"' \
  'listen_addr = "127.0.0.1"' "ca_file = \"$dir/pki/ca.crt\"" "cert_file = \"$dir/pki/server.crt\"" \
  "key_file = \"$dir/pki/server.key\"" >/etc/libvirt/libvirtd.conf

# It is started again when it ends, as systemd would do, unless a test holds it down.
while :; do
  [ -e "$dir/down" ] || libvirtd --listen >>"$dir/libvirtd.log" 2>&1 || true
  sleep 0.2
done </dev/null &
read -r _ || true
