import { startWorker } from '@/lib/engine/worker'
import { runAsChild } from './child'

runAsChild(startWorker)
