import type { Dialect } from '@/lib/core/formats'

// The arguments of the Terraform provider aliyun/alicloud that have no field here, old and beta ones too.

export const clusterUnsupported: Dialect['unsupported'] = {
  '': `addons api_audiences audit_log_config auto_mode cluster_domain=cluster.local control_plane_endpoints_config
    control_plane_log_components control_plane_log_project control_plane_log_ttl custom_san delete_options
    disable_encryption enable_rrsa=false encryption_provider_key ip_stack is_enterprise_security_group
    load_balancer_spec maintenance_window name_prefix=Terraform-Creation operation_policy pod_vswitch_ids profile
    resource_group_id retain_resources security_group_id service_account_issuer tags timezone upgrade_policy user_ca
    zone_ids`,
}
