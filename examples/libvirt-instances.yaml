# Two VMs, lab-worker-1 and lab-worker-2. Change the account, the image and the key to your own.
kind: libvirt-instances
name: worker
account: lab
spec:
  image: debian-12-genericcloud-amd64.qcow2
  number: 2
  flavor: small
  memory: 3072 # beats the flavor's 4096
  prefix: lab
  domain: example.internal
  authorized_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA replace-me
  disks:
    - { name: scratch, size_gb: 10 }
  volumes:
    - { name: data, size_gb: 50 }
  networks:
    - name: default
  wait_for_lease: true
  metadata:
    role: worker
