export { generateMetadata, Resource as default } from '@/app/(console)/_resource/show'
