import { useEffect, useReducer } from "react";

/** The time, and while `isTicking` a new rendering each second. */
export function useNow(isTicking: boolean): number {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    const timer = isTicking ? setInterval(tick, 1000) : undefined;
    return () => clearInterval(timer);
  }, [isTicking]);
  return Date.now();
}
