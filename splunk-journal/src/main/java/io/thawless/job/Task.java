package io.thawless.job;

import io.thawless.archive.Bucket;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A bucket that a job has still to do.
 *
 * @param earlier the times that its destination was given events of it that this job wants too, and is to leave out
 * @param mayRepeat whether its destination may have some of its events, and it is not known which
 */
public record Task(Bucket bucket, Handout handout, List<Handout> earlier, boolean mayRepeat) {
    private static final String MAY_REPEAT = "may repeat";

    /** Reads what {@link #toText} wrote. */
    public static Task parse(Bucket bucket, String text) {
        List<String> lines = text.lines().toList();
        List<Handout> earlier = lines.stream()
                .skip(1)
                .filter(line -> !line.equals(MAY_REPEAT))
                .map(Handout::parse)
                .toList();
        return new Task(bucket, Handout.parse(lines.get(0)), earlier, lines.contains(MAY_REPEAT));
    }

    /** The stored form of all but its bucket. */
    public String toText() {
        return Stream.of(
                        Stream.of(handout.toLine()),
                        earlier.stream().map(Handout::toLine),
                        Stream.of(MAY_REPEAT).filter(line -> mayRepeat))
                .flatMap(lines -> lines)
                .collect(Collectors.joining("\n"));
    }
}
