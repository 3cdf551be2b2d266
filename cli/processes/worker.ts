import { startWorker } from '@/lib/engine/worker'
import { runAsChild } from './child'

// It holds whole listings.
runAsChild(startWorker, { heapGrowthPercent: 20 })
