package io.thawless.storage;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelReadsTest {
    private static final List<Integer> ITEMS = IntStream.range(0, 1000).boxed().toList();
    private static final int THREADS = 4;

    private final ParallelReads reads = new ParallelReads(THREADS, () -> false);

    @Test
    void givesTheResultsInTheOrderOfTheItems() throws IOException {
        assertThat(reads.map(ITEMS, item -> -item))
                .isEqualTo(ITEMS.stream().map(item -> -item).toList());
    }

    @Test
    void readsSideBySideAndStartsNoThreadsFromItsOwn() throws IOException {
        CyclicBarrier allBegun = new CyclicBarrier(THREADS);
        Set<Thread> threads = ConcurrentHashMap.newKeySet();

        reads.forEach(ITEMS.subList(0, THREADS), outer -> {
            assertThatCode(() -> allBegun.await(30, SECONDS)).doesNotThrowAnyException();
            reads.forEach(ITEMS, inner -> threads.add(Thread.currentThread()));
        });

        assertThat(threads).hasSize(THREADS);
    }

    @Test
    void throwsAFailureAsItIs() {
        IOException failure = new IOException("Disk gone");

        assertThatThrownBy(() -> reads.forEach(ITEMS, item -> {
                    if (item == 500) {
                        throw failure;
                    }
                }))
                .isSameAs(failure);
    }

    @Test
    void beginsNoReadOnceCancelled() {
        AtomicInteger begun = new AtomicInteger();
        ParallelReads cancelled = new ParallelReads(THREADS, () -> begun.get() >= 10);

        assertThatThrownBy(() -> cancelled.forEach(ITEMS, item -> begun.incrementAndGet()))
                .isInstanceOf(CancellationException.class);
        assertThat(begun).hasValueBetween(10, 10 + THREADS);
    }

    @Test
    void failsAndStaysInterruptedWhenInterrupted() {
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> new ParallelReads(1, () -> false).map(ITEMS, item -> item))
                .isInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
    }
}
