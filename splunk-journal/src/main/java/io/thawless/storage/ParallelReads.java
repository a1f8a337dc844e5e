package io.thawless.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Hides the latency of many small reads. A parallel stream's threads would lack the caller's class loader. */
public record ParallelReads(int threads, BooleanSupplier cancelled) {
    /** On local disk, starting a thread costs as much as looking into several folders. */
    private static final int ENTRIES_FOR_A_THREAD = 8;

    /** At 20 ms each, these stay below the 5,500 reads a second that S3 allows a prefix. */
    private static final int MOST_SHORT_READS = 64;

    private static final class Reader extends Thread {
        Reader(Runnable work) {
            super(work, "Archive reader");
        }
    }

    /** For a {@link Storage#walk}: visits the entries of a folder that its visitor wants, side by side where it allows. */
    public static <T> void visit(
            List<T> entries, Function<T, String> nameOf, FolderVisitor visitor, int threads, IOConsumer<T> visit)
            throws IOException {
        List<T> independent = new ArrayList<>();
        for (T entry : entries) {
            String name = nameOf.apply(entry);
            if (!visitor.wants(name)) {
                continue;
            }
            if (visitor.isIndependent(name)) {
                independent.add(entry);
            } else {
                visit.accept(entry);
            }
        }
        new ParallelReads(Math.min(threads, independent.size() / ENTRIES_FOR_A_THREAD), () -> false)
                .forEach(independent, visit);
    }

    /** For reads of a few kilobytes, which mostly wait and take little heap. */
    public ParallelReads forShortReads() {
        return new ParallelReads(Math.max(threads, Math.min(4 * threads, MOST_SHORT_READS)), cancelled);
    }

    public void checkCancelled() {
        if (cancelled.getAsBoolean()) {
            throw new CancellationException("The listing was cancelled");
        }
    }

    /** The results, in the order of the items. */
    public <T, R> List<R> map(List<T> items, Function<T, R> function) throws IOException {
        AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
        forEachIndex(items.size(), i -> results.set(i, function.apply(items.get(i))));
        return IntStream.range(0, items.size()).mapToObj(results::get).toList();
    }

    /** A failure is thrown as it is, once the reads that had begun have ended. */
    public <T> void forEach(List<T> items, IOConsumer<T> read) throws IOException {
        forEachIndex(items.size(), i -> read.accept(items.get(i)));
    }

    private void forEachIndex(int count, IOConsumer<Integer> read) throws IOException {
        AtomicInteger next = new AtomicInteger();
        int workers = Math.min(threads, count);
        // Threads that started threads of their own would multiply with each level of folders.
        if (workers <= 1 || Thread.currentThread() instanceof Reader) {
            work(next, count, read);
            return;
        }
        Callable<Boolean> worker = () -> {
            work(next, count, read);
            return true;
        };
        ExecutorService pool = Executors.newFixedThreadPool(workers, Reader::new);
        try {
            for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(workers, worker))) {
                done.get();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw interrupted();
        } catch (ExecutionException e) {
            throw ExceptionUtils.<RuntimeException>rethrow(e.getCause());
        } finally {
            pool.shutdownNow();
        }
    }

    private void work(AtomicInteger next, int count, IOConsumer<Integer> read) throws IOException {
        try {
            for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
                checkCancelled();
                if (Thread.currentThread().isInterrupted()) {
                    throw interrupted();
                }
                read.accept(i);
            }
        } finally {
            // After a failure, this stops the other threads.
            next.set(count);
        }
    }

    private static InterruptedIOException interrupted() {
        return new InterruptedIOException("The listing was interrupted");
    }
}
