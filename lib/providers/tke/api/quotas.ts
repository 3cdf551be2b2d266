import type { CloudCall } from '@/lib/core/driver'
import { type RequestBudget, withinQuota } from '@/lib/core/request-budget'

/** Tencent counts each action apart. Its page in the API reference gives the limit, which for most is this. */
const USUAL_PER_SECOND = 20

const PER_SECOND: Record<string, number | undefined> = {
  // https://www.tencentcloud.com/document/product/213/33258
  'cvm DescribeInstances': 40,
  // https://cloud.tencent.com/document/product/213/17378
  'cvm DescribeZoneInstanceConfigInfos': 40,
  // https://www.tencentcloud.com/document/product/377/31013
  'as DescribeAutoScalingGroups': 60,
}

export function budgetOf({ api, action }: CloudCall): RequestBudget {
  const name = `${api} ${action}`
  return withinQuota(name, PER_SECOND[name] ?? USUAL_PER_SECOND, 1)
}
