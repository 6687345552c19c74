<project>
  <!-- Only lists the jars of Lucene's analysers, which hold its parser of synonym files. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>streamer</groupId>
  <artifactId>lucene</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-analysis-common</artifactId>
      <version>9.12.1</version>
    </dependency>
  </dependencies>
</project>
