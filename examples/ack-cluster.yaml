# A cluster from nothing: VPC, three vSwitches, NAT gateway, control plane and two workers.
kind: ack-cluster
name: shop
account: sandbox-ack
spec:
  region_id: cn-hongkong
  vpc_name: shop
  vpc_cidr: 10.8.0.0/16
  vswitch_name_prefix: shop
  vswitch_cidrs: [10.8.0.0/20, 10.8.16.0/20, 10.8.32.0/20]
  new_nat_gateway: true
  k8s_pod_cidr: 172.20.0.0/16
  k8s_service_cidr: 192.168.0.0/20
  node_cidr_mask: 25
  proxy_mode: ipvs
  k8s_worker_number: 2
  cpu_core_count: 4
  memory_size: 8
  key_name: operations
