const DEFAULT_INTERVAL_SECONDS = 300;
const CRON_SECONDS = 60;

/** Between the checks of a server that has no interval of its own. */
export function healthIntervalSeconds(settings: { HEALTH_INTERVAL_SECONDS?: string }): number {
  const seconds = Number(settings.HEALTH_INTERVAL_SECONDS);
  return seconds > 0 ? seconds : DEFAULT_INTERVAL_SECONDS;
}

/** Between cron's ticks. The launcher's ticker keeps up with an interval that is shorter than a minute. */
export function tickSeconds(intervalSeconds: number): number {
  return Math.min(CRON_SECONDS, intervalSeconds);
}
