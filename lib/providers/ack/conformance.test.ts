import { describeConformance } from '@/test/conformance/suite'
import { subject } from './testing/subject'

describeConformance(subject)
