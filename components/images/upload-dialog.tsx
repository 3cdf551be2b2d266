'use client'

import { useMutation } from '@tanstack/react-query'
import { type FormEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import type { Provider } from '@/lib/core/kind'
import { describeBytes } from '@/lib/core/words'
import type { ImageLibraryView } from '@/lib/services/images/views'
import { apiPath } from '../paths'
import { Button } from '../ui/button'
import { SelectField } from '../ui/choice-fields'
import { Dialog, DialogButtons } from '../ui/dialog'
import { Notice } from '../ui/notice'
import { TextField } from '../ui/text-field'
import { sendFile } from './send-file'

interface UploadDialogProps {
  accountId: string
  words: NonNullable<Provider['images']>
  library: ImageLibraryView
  onClose: () => void
}

export function UploadDialog({ accountId, words, library: { stores, images }, onClose }: UploadDialogProps): ReactNode {
  const [file, setFile] = useState<File>()
  const [name, setName] = useState('')
  const [store, setStore] = useState((stores.find((known) => known.name === 'default') ?? stores[0])?.name ?? '')
  const [sentBytes, setSentBytes] = useState(0)
  const sending = useRef<AbortController>(undefined)
  useEffect(() => () => sending.current?.abort(), [])
  const { mutate, isPending, error, reset } = useMutation({
    networkMode: 'always',
    mutationFn(chosen: File) {
      setSentBytes(0)
      sending.current = new AbortController()
      return sendFile(
        apiPath(`accounts/${accountId}/images`, { store, name: name.trim() }),
        chosen,
        setSentBytes,
        sending.current.signal,
      )
    },
    onSuccess: onClose,
  })
  // The server says the same, but a browser hears it only after sending the whole file.
  const isTaken = images.some((image) => image.store === store && image.name === name.trim())

  function choose(chosen: File | undefined): void {
    if (name === '' || name === file?.name) setName(chosen?.name ?? '')
    setFile(chosen)
    reset()
  }

  function submit(event: FormEvent): void {
    event.preventDefault()
    if (file && !isTaken && !isPending) mutate(file)
  }

  return (
    <Dialog title="Upload a base image" onClose={onClose}>
      <form onSubmit={submit} className="space-y-4">
        <fieldset disabled={isPending} className="min-w-0 space-y-4">
          <TextField
            required
            type="file"
            label="File"
            help={words.help}
            className="block w-full text-sm text-soft file:mr-3 file:h-8 file:rounded file:border file:border-edge file:bg-raised file:px-3 file:font-medium file:text-ink"
            onChange={({ target }) => choose(target.files?.[0])}
          />
          <TextField
            required
            label="Name"
            value={name}
            error={isTaken ? `${store} already holds an image of this name.` : undefined}
            onChange={({ target }) => setName(target.value)}
          />
          <SelectField label={words.store} value={store} onChange={({ target }) => setStore(target.value)}>
            {stores.map((known) => (
              <option key={known.name} value={known.name}>
                {known.name} ({describeBytes(known.freeBytes)} free)
              </option>
            ))}
          </SelectField>
        </fieldset>
        {isPending && file && (
          <p className="flex items-center gap-3 text-sm text-soft tabular-nums">
            <progress
              aria-label="Upload"
              max={file.size}
              value={sentBytes}
              className="h-1.5 flex-1 appearance-none overflow-hidden rounded-xs bg-line [&::-moz-progress-bar]:bg-busy-fill [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-busy-fill"
            />
            {describeBytes(sentBytes)} of {describeBytes(file.size)}
          </p>
        )}
        {error && <Notice tone="bad">{error.message}</Notice>}
        <DialogButtons>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={isPending}>
            Upload
          </Button>
        </DialogButtons>
      </form>
    </Dialog>
  )
}
