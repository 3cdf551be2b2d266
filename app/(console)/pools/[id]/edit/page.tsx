export { EditResource as default, generateMetadata } from '@/app/(console)/_resource/edit'
