import trio

from poker.web.turns import Turns


async def test_a_burst_goes_on_a_few_in_each_pass_though_some_give_up():
    turns, passes, scopes = Turns(4), [[]], [trio.CancelScope() for _ in range(100)]

    async def request(number):
        with scopes[number]:
            await turns.take()
            passes[-1].append(number)

    async with trio.open_nursery() as nursery:
        for number in range(100):
            nursery.start_soon(request, number)
        while nursery.child_tasks:
            await trio.lowlevel.checkpoint()
            passes.append([])
            scopes[len(passes) * 3 % 100].cancel()
    served = {number for each in passes for number in each}
    assert served >= {number for number in range(100) if not scopes[number].cancel_called}
    # Trio shuffles each pass, so between two looks of ours there may be parts of two.
    assert max(map(len, passes)) <= 2 * 4 + 1
    with trio.fail_after(30):
        for _ in range(10):
            await turns.take()
