#!/bin/bash
# Serves libvirtd over a private D-Bus, as cockpit-machines needs it. Run it inside the test host's namespaces.
set -eu
mkdir -p /run/dbus /run/home
mkdir -p -m 700 /run/user/0
# With the stock limit on pending replies, cockpit-machines does not load 200 domains reliably.
cat >/run/bus.conf <<XML
<busconfig>
  <include>/usr/share/dbus-1/system.conf</include>
  <limit name="max_replies_per_connection">10000</limit>
  <policy user="root"><allow own="org.libvirt"/></policy>
</busconfig>
XML
dbus-daemon --config-file=/run/bus.conf --fork --nopidfile
exec libvirt-dbus --system
