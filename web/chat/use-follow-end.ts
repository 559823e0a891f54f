import { type RefObject, useEffect, useRef, useState } from "react";

const NEAR_PX = 40;

type Following = { ref: RefObject<HTMLElement | null>; isAway: boolean; toEnd(): void };

/** Keeps a scrolling element at its end while its one child grows, until the reader scrolls up. */
export function useFollowEnd(restartKey: unknown): Following {
  const ref = useRef<HTMLElement>(null);
  const [isAway, setAway] = useState(false);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new key leads back to the end
  useEffect(() => {
    const box = ref.current;
    if (!box?.firstElementChild) return;
    let [follows, lastTop] = [true, box.scrollTop];
    const onScroll = (): void => {
      // Growth also moves the end away, so only a move upwards counts as leaving.
      if (box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_PX) follows = true;
      else if (box.scrollTop < lastTop) follows = false;
      lastTop = box.scrollTop;
      setAway(!follows);
    };
    const observer = new ResizeObserver(() => follows && box.scrollTo({ top: box.scrollHeight }));
    observer.observe(box);
    observer.observe(box.firstElementChild);
    box.addEventListener("scroll", onScroll);
    return () => {
      observer.disconnect();
      box.removeEventListener("scroll", onScroll);
    };
  }, [restartKey]);

  return { ref, isAway, toEnd: () => ref.current?.scrollTo({ top: ref.current.scrollHeight }) };
}
