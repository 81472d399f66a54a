<!-- The call that the agent means to make, with what it gave and did on fixtures. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import type { CallEffects, RequestCall } from '../backend/types';
  import Card from '../design/Card.svelte';
  import ObservedCall from '../effects/ObservedCall.svelte';

  let { request, effects }: { request: RequestCall; effects: CallEffects[] } = $props();

  const observed = $derived(effects.find((call) => call.is_request));
  const { error, result } = $derived(request.result);
  /** Evidence from an older release has only the answer. */
  const unobserved = $derived<CallEffects>({
    function: request.function,
    args: request.args,
    is_request: true,
    answer: error ? { error: error.code, message: error.message } : result,
    effects: [{ kind: 'unseen', what: 'what it did, since an older release checked it' }],
    asserted: false,
    missing_fixture: null,
  });
</script>

<Card icon={Play} title="The call it means to make" note="run on fixtures">
  <div class="card-row">
    <ObservedCall call={observed ?? unobserved} sayNone={effects.some((call) => call.effects.length)} />
  </div>
</Card>
