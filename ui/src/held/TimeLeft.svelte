<script lang="ts">
  import { secondsNow } from '../live/clock';
  import { moment } from '../text/units';
  import { timeLeft } from './wording';

  let { until }: { until: number } = $props();
</script>

<time class="figure" datetime={new Date(until).toISOString()} title={moment(until)}>
  {timeLeft(until, secondsNow())}
</time>
