<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- Only names the jars that neo4j_server.py runs. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>citewalk</groupId>
  <artifactId>neo4j-server</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>5.26.30</version>
    </dependency>
  </dependencies>
</project>
