# One hourly machine with a data disk and a public IP, outside any pool.
kind: tke-instance
name: edge-1
account: sandbox-tke
spec:
  cluster_id: demo # a name or an id
  zone_id: ap-guangzhou-4
  subnet_id: subnet-demo0004
  instance_type: S5.MEDIUM4
  root_size: 50
  storage_size: 100
  mount_target: /data
  bandwidth: 5
  bandwidth_type: TRAFFIC_POSTPAID_BY_HOUR
  sg_id: sg-demo0001
  key_id: skey-demo0001
