import type {
  DailyMaintenanceWindow,
  MaintenanceWindow as WireWindow,
} from '@yandex-cloud/nodejs-sdk/k8s-v1/maintenance'
import {
  DAYS,
  formatDuration,
  formatTime,
  type MaintenanceWindow,
  parseDuration,
  parseTime,
} from '../specs/maintenance'

function spanToWire({ start_time, duration }: MaintenanceWindow): DailyMaintenanceWindow {
  const start = parseTime(start_time) ?? 0
  return {
    startTime: { hours: Math.floor(start / 3600), minutes: Math.floor(start / 60) % 60, seconds: start % 60, nanos: 0 },
    duration: { seconds: parseDuration(duration) ?? 0, nanos: 0 },
  }
}

function spanFromWire({ startTime, duration }: DailyMaintenanceWindow): MaintenanceWindow {
  const { hours = 0, minutes = 0, seconds = 0 } = startTime ?? {}
  return {
    start_time: formatTime(hours * 3600 + minutes * 60 + seconds),
    duration: formatDuration(duration?.seconds ?? 0),
  }
}

export function windowsToWire(windows: MaintenanceWindow[] = []): WireWindow {
  if (!windows[0]) return { anytime: {} }
  if (!windows[0].day) return { dailyMaintenanceWindow: spanToWire(windows[0]) }
  const daysOfWeek = windows.map((window) => ({
    days: [window.day ? DAYS.indexOf(window.day) + 1 : 0],
    ...spanToWire(window),
  }))
  return { weeklyMaintenanceWindow: { daysOfWeek } }
}

export function windowsFromWire(window: WireWindow | undefined): MaintenanceWindow[] {
  if (window?.dailyMaintenanceWindow) return [spanFromWire(window.dailyMaintenanceWindow)]
  return (window?.weeklyMaintenanceWindow?.daysOfWeek ?? []).flatMap((entry) =>
    entry.days.map((day) => ({ day: DAYS[day - 1], ...spanFromWire(entry) })),
  )
}
