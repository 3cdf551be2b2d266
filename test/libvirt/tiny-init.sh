#!/bin/busybox sh
# The tiny guest's first process. It takes its host name from the seed, asks for a lease and obeys the power button.
/bin/busybox --install -s /bin
export PATH=/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
for module in button evdev virtio_pci virtio_net virtio_blk virtio_console isofs; do modprobe $module; done

button=$(grep -l Power /sys/class/input/event*/device/name | cut -d/ -f5 | head -1)
(
  # A test makes a guest that hangs by creating this file.
  while dd bs=24 count=1 if=/dev/input/$button of=/dev/null 2>/dev/null; [ -e /tmp/ignore-power ]; do :; done
  sync
  poweroff -f
) &

mount -t iso9660 -o ro "$(findfs LABEL=cidata)" /seed &&
  hostname "$(sed -n 's/.*"local-hostname":"\([^"]*\)".*/\1/p' /seed/meta-data)"

printf '%s\n' '#!/bin/sh' '[ "$1" != bound ] || ip addr add $ip/$mask dev $interface' >/bin/on-lease
chmod +x /bin/on-lease
ip link set eth0 up
udhcpc -i eth0 -T 1 -t 60 -q -n -s /bin/on-lease -x "hostname:$(hostname)" &

until port=$(grep -l guest_agent /sys/class/virtio-ports/*/name); do sleep 1; done
qemu-ga -p "/dev/$(echo "$port" | cut -d/ -f5)" -t /tmp &
while :; do sleep 3600; done
