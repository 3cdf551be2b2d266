import type { OlderSpelling } from '@/lib/core/formats'

/** A platform is a family of image types. A custom image may be of any. */
function isOfPlatform(platform: string, imageType: string): boolean {
  if (platform === 'AliyunLinux') return !/^(CentOS|Windows|Ubuntu)/.test(imageType)
  return imageType === platform || imageType === 'Custom'
}

export const olderPoolSpellings: OlderSpelling[] = [
  {
    older: 'platform',
    newer: 'image_type',
    // ACK's default, which it reports for every release of that system. The image type of this name is release 2 alone.
    saysNothing: (platform) => platform === 'AliyunLinux',
    agrees: isOfPlatform,
  },
  { older: 'security_group_id', newer: 'security_group_ids', isEntry: true },
  {
    older: 'rollout_policy.max_unavailable',
    newer: 'rolling_policy.max_parallelism',
    saysNothing: (nodes) => Number(nodes) <= 0,
    agrees: (older, newer) => Number(older) <= 0 || older === newer,
  },
]
