package io.thawless.storage;

import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalLong;

/** Where an archive is kept. Paths are absolute, and a slash separates their names. Any thread may call it. */
public interface Storage {

    /** The size of a file, or nothing for a folder. It fails if there is neither. */
    OptionalLong fileSize(String path) throws IOException;

    /**
     * Shows the visitor everything below a folder, and ends each folder after all that is in it. It fails if that
     * folder itself cannot be read.
     */
    void walk(String folder, FolderVisitor visitor) throws IOException;

    InputStream open(String file) throws IOException;

    /** Like {@link #open}, for a caller that will close the file early and knows its size from a walk. */
    default InputStream openStart(String file, long size) throws IOException {
        return open(file);
    }

    /** How many files are best read at once, if each may need a decoder with a large dictionary. */
    int concurrency();
}
