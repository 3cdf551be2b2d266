# Three machines, spread over three zones and kept for batch work.
kind: tke-node-pool
name: batch
account: sandbox-tke
spec:
  cluster_id: demo # a name or an id
  subnet_ids: [subnet-demo0003, subnet-demo0004, subnet-demo0006]
  multi_zone_subnet_policy: EQUALITY
  desired_capacity: 3
  min_size: 0
  max_size: 10
  enable_auto_scale: false
  auto_scaling_config:
    instance_type: S5.LARGE8
    orderly_security_group_ids: [sg-demo0001]
    key_ids: [skey-demo0001]
  labels:
    workload: batch
  taints:
    - { key: workload, value: batch, effect: NoSchedule }
