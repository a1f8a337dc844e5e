package io.thawless.storage;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Receives the entries of one folder, in any order. */
public interface FolderVisitor {

    /** Whether an entry of this name can matter. Storage asks before it spends a call on the entry's type and size. */
    boolean wants(String name);

    /** Whether the entry, and all below it, may be shown on another thread while others of its kind are. */
    default boolean isIndependent(String name) {
        return false;
    }

    void file(String name, long size);

    /** The visitor for a subfolder, or null to stay out of it. */
    @Nullable
    FolderVisitor folder(String name);

    /** Takes the place of {@link #file}, or of the subfolder's {@link #end}. */
    void unreadable(String name, IOException cause);

    /** Follows the last entry. */
    default void end() {}
}
